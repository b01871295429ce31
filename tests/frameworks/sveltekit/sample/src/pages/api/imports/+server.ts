export * from "#lib/tea.ts";
