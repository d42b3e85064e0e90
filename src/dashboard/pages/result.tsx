import type { VNode } from "preact";
import { Heading, type PageProps } from "../parts/page.tsx";
import { TestResult } from "../parts/test-result.tsx";

export function ResultPage({ bank, place: { learner = "", session = "" } }: PageProps): VNode {
  return (
    <>
      <Heading title={learner} lead={`The test “${session}”`} />
      <TestResult {...{ bank, learner, session }} />
    </>
  );
}
