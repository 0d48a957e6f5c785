// The vendored script defines this before the workbench's modules run.
declare const Idiomorph: typeof import("idiomorph").Idiomorph;
