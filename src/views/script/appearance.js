// Takes on the host's language, theme, colours and safe areas, or the browser's theme where there is no host.

const prefersDark = window.matchMedia("(prefers-color-scheme: dark)");

function applyAppearance() {
  const { theme, locale, styles, safeAreaInsets } = state.host;
  const root = document.documentElement;
  if (setup.followsHostLanguage && locale) state.language = /^de\b/i.test(locale) ? "de" : "en";
  root.lang = state.language;
  root.dataset.theme = theme ?? (prefersDark.matches ? "dark" : "light");

  root.style.cssText = "";
  for (const [variable, value] of Object.entries(styles?.variables ?? {})) {
    if (variable.startsWith("--") && value) root.style.setProperty(variable, value);
  }
  for (const [side, inset] of Object.entries(safeAreaInsets ?? {})) {
    root.style.setProperty(`--safe-${side}`, `${inset}px`);
  }
}
