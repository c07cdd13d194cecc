import { useEffect, useRef, useState } from "preact/hooks";
import { answer, api } from "../api/client";
import { farewell, signIn } from "../api/token";
import { Brand } from "../ui/Brand";
import { Checkbox, TextField } from "../ui/Fields";

const INVALID = "That token is not valid. It may have been revoked.";

/** Throws unless the server accepts the token. */
async function check(token: string) {
  if (!/^[!-~]+$/.test(token)) throw new Error(INVALID);
  const headers = { Authorization: `Bearer ${token}` };
  await answer(api.GET("/api/v1/session", { headers })).catch((error: Error) => {
    throw error.cause === 401 ? new Error(INVALID) : error;
  });
}

export function SignIn() {
  const form = useRef<HTMLFormElement>(null);
  const [typed, setTyped] = useState("");
  const [stays, setStays] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState(farewell.get());
  useEffect(() => {
    document.title = "Sign in · pqboot";
    form.current?.querySelector("input")?.focus();
  }, []);

  async function onSubmit(event: Event) {
    event.preventDefault();
    setBusy(true);
    try {
      await check(typed.trim());
      signIn(typed.trim(), stays);
    } catch (error) {
      setFailure((error as Error).message);
      setBusy(false);
    }
  }

  return (
    <main class="sign-in">
      <form class="card" ref={form} onSubmit={onSubmit}>
        <Brand />
        <h1>Sign in to your fleet</h1>
        <TextField label="Token" secret value={typed} onChange={setTyped} />
        <Checkbox label="Stay signed in on this browser" value={stays} onChange={setStays} />
        {failure && (
          <p class="notice bad" role="alert">
            {failure}
          </p>
        )}
        <button type="submit" class="primary" disabled={isBusy || typed.trim() === ""}>
          {isBusy ? "Checking…" : "Sign in"}
        </button>
        <p class="muted">
          No token yet? Ask an operator, or run{" "}
          <code>pqboot token create --db DB --role operator NAME</code>
        </p>
      </form>
    </main>
  );
}
