import type { ComponentChildren } from "preact";
import { signOut } from "./api/token";
import type { Session } from "./api/types";
import { followLink } from "./router";
import { Brand } from "./ui/Brand";
import { Toast } from "./ui/Toast";

const SECTIONS = [
  { href: "/", title: "Overview" },
  { href: "/devices", title: "Devices" },
  { href: "/releases", title: "Releases" },
  { href: "/threats", title: "Threat levels" },
  { href: "/tokens", title: "Tokens", forOperators: true },
  { href: "/audit", title: "Audit log" },
  { href: "/settings", title: "Settings" },
];

type Props = { session: Session; path: string; children: ComponentChildren };

export function Shell({ session, path, children }: Props) {
  const sections = SECTIONS.filter((each) => !each.forOperators || session.role === "operator");
  const current = `/${path.split("/")[1]}`;
  return (
    <div class="shell" onClickCapture={followLink}>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <header class="side">
        <Brand />
        <nav aria-label="Sections">
          {sections.map(({ href, title }) => (
            <a key={href} href={href} aria-current={href === current ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <div class="account">
          <span>
            <strong>{session.name}</strong> <small>{session.role}</small>
          </span>
          <button type="button" onClick={() => signOut()}>
            Sign out
          </button>
        </div>
      </header>
      <main id="main" tabIndex={-1}>
        {children}
      </main>
      <Toast />
    </div>
  );
}
