export interface Option {
  key: string;
  text: string;
}

export function optionLetter(index: number): string {
  return String.fromCharCode(65 + index);
}

/** Options keyed A, B, C and so on. */
export function lettered(texts: string[]): Option[] {
  return texts.map((text, index) => ({ key: optionLetter(index), text }));
}
