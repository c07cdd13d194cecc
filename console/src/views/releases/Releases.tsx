import { answer, api } from "../../api/client";
import { useQuery } from "../../api/useQuery";
import { Action } from "../../ui/Dialog";
import { Download } from "../../ui/Download";
import { Empty, Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { Pager, useAfter } from "../../ui/Pager";
import { ReleaseCard } from "./ReleaseCard";
import { UploadDialog } from "./UploadDialog";

const csv = () => answer(api.GET("/api/v1/releases.csv", { parseAs: "blob" }));

export function Releases() {
  const after = useAfter();
  const query = useQuery(`releases ${after}`, () =>
    answer(api.GET("/api/v1/releases", { params: { query: { after, limit: 20 } } })),
  );
  const actions = (
    <>
      <Download name="releases.csv" load={csv} />
      <Action label="Upload a release" primary>
        {(close) => <UploadDialog onClose={close} />}
      </Action>
    </>
  );
  return (
    <Page title="Releases" lead="The newest first." actions={actions}>
      <Loaded query={query}>
        {({ items, next }) => (
          <>
            {items.length === 0 && (
              <Empty title="Nothing has been released yet">
                A release is an image from <code>pqboot sign</code>, or a bundle.
              </Empty>
            )}
            {items.map((release) => (
              <ReleaseCard key={release.release} release={release} />
            ))}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
