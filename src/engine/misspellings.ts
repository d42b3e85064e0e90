/** Finds the topic that a name in a bank's settings was probably meant to be. */

/** In a shorter word, one letter or digit is often the whole difference, as in "Algebra II" and "Unit 4b". */
const LONG_WORD = /\p{L}{5,}/gu;
/** A longer name is compared only as a whole. */
const LONGEST_NAME = 60;

/**
 * A name without its case, spaces and punctuation, and the same with each letter of its long words left out. Two names
 * share a form if one letter was added, dropped, changed or moved (the symmetric delete method).
 */
function formsOf(name: string): string[] {
  const text = name.normalize("NFKC").toLowerCase();
  const forms = [text];
  for (const { 0: word, index } of text.length > LONGEST_NAME ? [] : text.matchAll(LONG_WORD))
    for (let at = index; at < index + word.length; at++) forms.push(text.slice(0, at) + text.slice(at + 1));
  // "1.11" is not "11.1".
  return forms.map((form) => form.replace(/(?<!\d)[\s_.-]|[\s_.-](?!\d)/g, ""));
}

/** For each of these names that is a slip away from one of the topics, that topic. */
export function intendedTopics(names: Iterable<string>, topics: readonly string[]): Map<string, string> {
  const namesByForm = new Map<string, string>();
  for (const name of names) for (const form of formsOf(name)) namesByForm.set(form, name);
  const intended = new Map<string, string>();
  for (const topic of topics)
    for (const form of formsOf(topic)) {
      const name = namesByForm.get(form);
      if (name !== undefined && !intended.has(name)) intended.set(name, topic);
    }
  return intended;
}
