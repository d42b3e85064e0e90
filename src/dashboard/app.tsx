import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Itemwise } from "../client/index.ts";
import { AccessContext, useKey, type Access } from "./access.ts";
import { AnswerPage } from "./pages/answer.tsx";
import { BankPage } from "./pages/bank.tsx";
import { ImportPage } from "./pages/import.tsx";
import { ItemPage } from "./pages/item.tsx";
import { ItemsPage } from "./pages/items.tsx";
import { LearnerPage } from "./pages/learner.tsx";
import { LearnersPage } from "./pages/learners.tsx";
import { PastePage } from "./pages/paste.tsx";
import { PredictorPage } from "./pages/predictor.tsx";
import { ResultPage, ResultsPage } from "./pages/results.tsx";
import { SettingsPage } from "./pages/settings.tsx";
import { SignIn } from "./pages/sign-in.tsx";
import { ErrorNotice } from "./parts/notice.tsx";
import { Heading } from "./parts/page.tsx";
import { Sidebar, WRITING_PAGES } from "./parts/sidebar.tsx";
import { href, usePlace, type Place } from "./place.ts";
import { Live, usePoll } from "./hooks.ts";

const BANK_PAGES = new Map([
  ["items", ItemsPage],
  ["item", ItemPage],
  ["learners", LearnersPage],
  ["learner", LearnerPage],
  ["results", ResultsPage],
  ["result", ResultPage],
  ["predictor", PredictorPage],
  ["answer", AnswerPage],
  ["paste", PastePage],
  ["settings", SettingsPage],
]);

export function App(): VNode {
  const [key, keep] = useKey();
  const [reason, setReason] = useState<string>();
  const signOut = (why?: string): void => {
    if (why === undefined) location.replace(href({}));
    setReason(why);
    keep(null);
  };
  if (key === null) return <SignIn onKey={keep} reason={reason} />;
  return <Dashboard key={key} secret={key} signOut={signOut} />;
}

function Dashboard({ secret, signOut }: { secret: string; signOut: (reason?: string) => void }): VNode {
  const client = useMemo(() => {
    const send: typeof fetch = async (url, request) => {
      const reply = await fetch(url, request);
      if (reply.status === 401) signOut(((await reply.clone().json()) as { detail: string }).detail);
      return reply;
    };
    return new Itemwise({ url: location.origin, key: secret, fetch: send });
  }, [secret]);
  const place = usePlace();
  const [live, setLive] = useState(true);
  const { data, error, stale, reload } = usePoll(() => client.access(), [place.bank], 10_000);
  const elsewhere = data && !stale ? redirection(place, data) : undefined;
  useEffect(() => elsewhere && location.replace(href(elsewhere)), [JSON.stringify(elsewhere)]);
  if (!data)
    return (
      <main class="door">
        <ErrorNotice error={error} />
        {error && <button onClick={() => signOut()}>Sign out</button>}
      </main>
    );
  const access = { ...data, reload };
  const bank = place.bank ?? data.banks[0];
  const missing = !data.banks.includes(bank);
  return (
    <AccessContext.Provider value={access}>
      <Live.Provider value={live}>
        <div class="shell">
          <Sidebar {...{ live, setLive, signOut }} bank={missing ? undefined : bank} page={place.page} />
          <main>
            {place.page === "import" || !missing ? (
              <Page {...{ client, access, place, bank }} />
            ) : (
              !stale && !elsewhere && <Heading title="No such bank" lead={`There is no bank named “${bank}”.`} />
            )}
          </main>
        </div>
      </Live.Provider>
    </AccessContext.Provider>
  );
}

/** A bank's key has one bank, whatever the address says, and an empty server has one page. */
function redirection({ bank, page }: Place, { scope, banks }: Omit<Access, "reload">): Place | undefined {
  if (scope !== "admin" && bank !== undefined && !banks.includes(bank)) return { bank: banks[0] };
  return banks.length === 0 && page !== "import" ? { page: "import" } : undefined;
}

function Page(props: { client: Itemwise; access: Access; place: Place; bank?: string }): VNode {
  const { client, access, place, bank } = props;
  const { page = "overview", item, learner, session } = place;
  if (access.scope === "read" && WRITING_PAGES.has(page))
    return (
      <Heading title="Read only" lead="This page changes the bank, so it needs a write key. Yours is a read key." />
    );
  if (page === "import") return <ImportPage client={client} current={bank} />;
  const Shown = BANK_PAGES.get(page) ?? BankPage;
  return <Shown key={JSON.stringify([bank, page, item, learner, session])} bank={client.bank(bank!)} place={place} />;
}
