/** An xAPI account: a name, and the platform whose name it is. */
export interface Account {
  name: string;
  homePage: string;
}

const site = (homePage: string): string => homePage.replace(/^https?:\/\/|\/$/gi, "").toLowerCase();

/** An account's learner. Those of the first platform, whose home page is `first`, go by their names alone. */
export function learnerOfAccount({ name, homePage }: Account, first: string): string {
  return site(homePage) === site(first) ? name : `${name} at ${site(homePage)}`;
}
