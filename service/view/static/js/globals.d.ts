// The vendored script defines this before the workbench's modules run.
declare const Idiomorph: typeof import("idiomorph").Idiomorph;

// WebMCP, in the browsers that have it.
interface Document {
  modelContext?: {
    registerTool(tool: { name: string; execute(input?: object): Promise<unknown> }): Promise<void> | void;
  };
}

// Speech recognition, likewise.
interface Recognition {
  lang: string;
  onresult(event: { results: ArrayLike<ArrayLike<{ transcript: string }>> }): void;
  onerror(event: { error: string }): void;
  onend(): void;
  start(): void;
  abort(): void;
}

interface Window {
  SpeechRecognition?: new () => Recognition;
  webkitSpeechRecognition?: new () => Recognition;
}
