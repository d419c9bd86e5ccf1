/** What SurveyCTO gives a field plug-in, and what `questions.js` adds for one study. */
export interface Host {
  fieldProperties: { CURRENT_ANSWER?: string | number | null; LANGUAGE?: string; READONLY?: boolean };
  setAnswer(answer: string): void;
  getPluginParameter(key: string): string | number | undefined;
  getMetaData(): string | null | undefined;
  setMetaData(text: string): void;
  clearAnswer(): void;
  setFocus(): void;
  beliefkitQuestions: Record<string, Entry | undefined>;
}

export interface Entry {
  /** What a distribution's whole numbers add up to. Null for a probability. */
  parts: number | null;
  /** One for each language, the default first. */
  widgets: { language: string; tag: string; attributes: Record<string, string> }[];
}

export const host = window as unknown as Host;
