import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Itemwise } from "../client/index.ts";
import { useKey } from "./key.ts";
import { AnswerPage } from "./pages/answer.tsx";
import { BankPage } from "./pages/bank.tsx";
import { ImportPage } from "./pages/import.tsx";
import { ItemPage } from "./pages/item.tsx";
import { ItemsPage } from "./pages/items.tsx";
import { PastePage } from "./pages/paste.tsx";
import { PredictorPage } from "./pages/predictor.tsx";
import { SignIn } from "./pages/sign-in.tsx";
import { Trouble } from "./parts/notice.tsx";
import { Sidebar } from "./parts/sidebar.tsx";
import { usePlace } from "./place.ts";
import { Live, usePoll } from "./use-poll.ts";

const BANK_PAGES = new Map([
  ["items", ItemsPage],
  ["item", ItemPage],
  ["predictor", PredictorPage],
  ["answer", AnswerPage],
  ["paste", PastePage],
]);

export function App(): VNode {
  const [key, keep] = useKey();
  if (key === null) return <SignIn onKey={keep} />;
  return <Dashboard key={key} secret={key} signOut={() => keep(null)} />;
}

function Dashboard({ secret, signOut }: { secret: string; signOut: () => void }): VNode {
  const client = useMemo(() => {
    const send: typeof fetch = async (url, request) => {
      const reply = await fetch(url, request);
      if (reply.status === 401) signOut();
      return reply;
    };
    return new Itemwise({ url: location.origin, key: secret, fetch: send });
  }, [secret]);
  const place = usePlace();
  const [live, setLive] = useState(true);
  const banks = usePoll(() => client.banks(), [], 10_000);
  const name = place.bank ?? banks.data?.[0];
  const Page = BANK_PAGES.get(place.page ?? "") ?? BankPage;
  const importing = place.page === "import" || name === undefined;
  return (
    <Live.Provider value={live}>
      <div class="shell">
        <Sidebar
          {...{ live, setLive, signOut }}
          banks={banks.data ?? []}
          bank={name}
          page={importing ? "import" : place.page}
        />
        <main key={JSON.stringify([place.bank, place.page, place.item])}>
          {!banks.data ? (
            <Trouble error={banks.error} />
          ) : importing ? (
            <ImportPage client={client} banks={banks.data} current={name} onImported={banks.reload} />
          ) : (
            <Page key={name} bank={client.bank(name)} place={place} />
          )}
        </main>
      </div>
    </Live.Provider>
  );
}
