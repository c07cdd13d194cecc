/** The changes that can be made to a release. */
import { useState } from "preact/hooks";
import { answer, api } from "../../api/client";
import type { Release, Terms } from "../../api/types";
import { devices, releaseName } from "../../format";
import { Action, type Closable } from "../../ui/Dialog";
import { TextField } from "../../ui/Fields";
import { RiskyDialog } from "../../ui/RiskyDialog";
import { PlanFields } from "./PlanFields";
import { isOnOffer, outlook } from "./Progress";
import { planOf, termsOf } from "./plan";

type Props = { release: Release };

/** `warns` is for one that sends the release to more devices. */
type Step = { verb: string; terms: Terms; effect: string; danger?: boolean; warns?: boolean };

const HALT: Step = {
  verb: "Halt",
  terms: { state: "halted" },
  effect: "It is offered to no more devices until it is resumed. Those that run it keep it.",
  danger: true,
};
const RESUME: Step = {
  verb: "Resume",
  terms: { resume: true },
  effect: "It is offered again. Only new failures count towards its next halt.",
  warns: true,
};
const OFFER: Step = {
  verb: "Offer",
  terms: { state: "offered" },
  effect: "Devices take it at their next check-in.",
};
const OFFER_AND_RESUME: Step = {
  ...RESUME,
  verb: "Offer",
  terms: { ...OFFER.terms, resume: true },
};
const RETRY: Step = {
  verb: "Retry failed",
  terms: { retry: true },
  effect: "Devices that dropped or reverted it may try again. Each try costs them a download.",
  warns: true,
};
const WITHDRAW: Step = {
  verb: "Withdraw",
  terms: { state: "withdrawn" },
  effect: "It is no longer offered or served. Devices that run it keep it, and stay trusted.",
  danger: true,
};
const MARK: Step = {
  verb: "Mark vulnerable",
  terms: { vulnerable: true },
  effect: "It is withdrawn, and the devices that run it are not trusted until they update.",
  danger: true,
};
const UNMARK: Step = {
  verb: "Clear vulnerable mark",
  terms: { vulnerable: false },
  effect: "The devices that run it are trusted again. It stays withdrawn.",
};

function stepsFor(release: Release): Step[] {
  if (release.vulnerable) return [UNMARK];
  const hasStopped = release.halted !== null || release.new_failures > 0;
  if (!isOnOffer(release)) return [hasStopped ? OFFER_AND_RESUME : OFFER, MARK];
  const retry = release.reverted + release.dropped > 0 ? [RETRY] : [];
  return [release.state === "halted" ? RESUME : HALT, ...retry, WITHDRAW, MARK];
}

const change = ({ release: number }: Release, body: Terms) =>
  answer(api.PATCH("/api/v1/releases/{number}", { params: { path: { number } }, body }));

function StepDialog({ release, step: opened, onClose }: Props & Closable & { step: Step }) {
  // If the release halts itself meanwhile, this must not turn into the opposite question.
  const [step] = useState(opened);
  return (
    <RiskyDialog
      title={`${releaseName(release)}: ${step.verb.toLowerCase()}?`}
      verb={step.verb}
      danger={step.danger}
      inputs={step.terms}
      detail={step.terms.state === "offered" || step.terms.resume ? outlook : undefined}
      send={(dry_run) => change(release, { ...step.terms, dry_run })}
      done={() => `${releaseName(release)} is changed.`}
      onClose={onClose}
    >
      <p>{step.effect}</p>
      {step.warns && release.failed > 0 && (
        <p class="notice warn">{devices(release.failed)} failed it so far.</p>
      )}
    </RiskyDialog>
  );
}

function EditDialog({ release, onClose }: Props & Closable) {
  const [before] = useState({ plan: planOf(release), notes: release.notes ?? "" });
  const [plan, setPlan] = useState(before.plan);
  const [notes, setNotes] = useState(before.notes);
  const send = async (dry_run: boolean) =>
    change(release, {
      ...termsOf(plan, before.plan),
      ...(notes !== before.notes && { notes }),
      dry_run,
    });
  return (
    <RiskyDialog
      title={`Edit ${releaseName(release).toLowerCase()}`}
      verb="Save"
      inputs={plan}
      send={send}
      detail={outlook}
      done={() => `${releaseName(release)} is changed.`}
      onClose={onClose}
    >
      <PlanFields plan={plan} onChange={setPlan} />
      <TextField label="Notes" lines={3} value={notes} onChange={setNotes} />
    </RiskyDialog>
  );
}

export function Actions({ release }: Props) {
  const [main, ...others] = stepsFor(release) as [Step, ...Step[]];
  const button = (step: Step, key: string) => (
    <Action key={key} label={step.verb}>
      {(close) => <StepDialog release={release} step={step} onClose={close} />}
    </Action>
  );
  return (
    <>
      {button(main, "main")}
      <Action label="Edit">{(close) => <EditDialog release={release} onClose={close} />}</Action>
      {others.map((step) => button(step, step.verb))}
    </>
  );
}
