import { answer, api } from "../../api/client";
import type { Release } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { bytes, capital, count, devices, number, percent, releaseName } from "../../format";
import { Loaded } from "../../ui/Loaded";
import { Card, Page } from "../../ui/Page";
import { Facts } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Actions } from "./Actions";
import { Energy } from "./Energy";
import { audience, isOnOffer, Progress, State } from "./Progress";
import { Reasons } from "./Reasons";
import { Stages } from "./Stages";

type Props = { release: Release };

function Stopped({ release: { state, halted, halted_by, failed, succeeded } }: Props) {
  if (state === "damaged") {
    return <p class="notice bad">Its stored file is damaged. Upload it again to repair it.</p>;
  }
  if (state !== "halted" || halted === null) return null;
  return (
    <div class="notice bad">
      <p>
        <strong>
          {halted_by === "pqboot" ? "It halted itself" : `Halted by ${halted_by}`}{" "}
          <Time at={halted} />.
        </strong>{" "}
        {failed > 0 &&
          `Of ${devices(failed + succeeded)} that finished, ${number(failed)} failed. `}
        No more are offered it until it is resumed.
      </p>
    </div>
  );
}

function Details({ release }: Props) {
  const limit = `${count(release.halt_after, "failure")}, if over ${percent(release.halt_percent)} of those that finished`;
  const facts = {
    Notes: release.notes && <bdi class="notes">{release.notes}</bdi>,
    For: isOnOffer(release) && capital(audience(release)),
    "Halts itself": isOnOffer(release) && (release.halt_after === 0 ? "Never" : `At ${limit}`),
    Released: release.created && <Time at={release.created} exact />,
    By: release.author,
    Size: bytes(release.size),
    "Security counter": release.counter,
    "Bundle epoch": release.epoch,
    Digest: <code>{release.digest}</code>,
  };
  return (
    <Card title="Details">
      <Facts of={facts} />
    </Card>
  );
}

export function ReleaseView(path: { number: number }) {
  const query = useQuery(`release ${path.number}`, () =>
    answer(api.GET("/api/v1/releases/{number}", { params: { path } })),
  );
  const known = query.data;
  return (
    <Page
      title={known ? releaseName(known) : `Release ${path.number}`}
      lead={known && [<State key="s" release={known} />, `Release ${path.number}`]}
      actions={known && <Actions release={known} />}
    >
      <Loaded query={query}>
        {(release) => (
          <>
            <Stopped release={release} />
            <Card title="Progress" lead="A device counts as updated once it has attested to it.">
              <p class="figure">
                {number(release.updated)} <small>of {devices(release.devices)} updated</small>
              </p>
              <Progress release={release} />
            </Card>
            <div class="grid top">
              <div class="column">
                <Stages release={release} />
                <Reasons release={release} />
              </div>
              <div class="column">
                {isOnOffer(release) && <Energy release={release} />}
                <Details release={release} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
