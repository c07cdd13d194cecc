import { answer, api } from "./api/client";
import { useToken } from "./api/token";
import { useQuery } from "./api/useQuery";
import { useLocation } from "./router";
import { Shell } from "./Shell";
import { SessionContext } from "./session";
import { Empty, Loaded } from "./ui/Loaded";
import { Page } from "./ui/Page";
import { Audit } from "./views/Audit";
import { Devices } from "./views/devices/Devices";
import { DeviceView } from "./views/devices/DeviceView";
import { Overview } from "./views/overview/Overview";
import { Releases } from "./views/releases/Releases";
import { ReleaseView } from "./views/releases/ReleaseView";
import { Settings } from "./views/Settings";
import { SignIn } from "./views/SignIn";
import { Threats } from "./views/Threats";
import { Tokens } from "./views/Tokens";

const VIEWS = new Map([
  ["/", Overview],
  ["/devices", Devices],
  ["/releases", Releases],
  ["/threats", Threats],
  ["/tokens", Tokens],
  ["/audit", Audit],
  ["/settings", Settings],
]);

function View({ path }: { path: string }) {
  const Fixed = VIEWS.get(path);
  const id = path.match(/^\/devices\/([0-9a-f]{32})$/i)?.[1];
  const number = path.match(/^\/releases\/(\d{1,15})$/)?.[1];
  if (Fixed) return <Fixed />;
  if (id) return <DeviceView id={id} />;
  if (number) return <ReleaseView number={Number(number)} />;
  return (
    <Page title="No such page">
      <Empty title="Nothing is at this address">
        Go to <a href="/">the overview</a>.
      </Empty>
    </Page>
  );
}

function SignedIn() {
  const session = useQuery("session", () => answer(api.GET("/api/v1/session")), { live: false });
  const path = useLocation().pathname.replace(/(.)\/$/, "$1");
  return (
    <Loaded query={session}>
      {(who) => (
        <SessionContext.Provider value={who}>
          <Shell session={who} path={path}>
            <View key={path} path={path} />
          </Shell>
        </SessionContext.Provider>
      )}
    </Loaded>
  );
}

export function App() {
  const token = useToken();
  return token === null ? <SignIn /> : <SignedIn key={token} />;
}
