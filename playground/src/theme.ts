import { withStorage } from "./storage.js";

const STORAGE_KEY = "noexec-theme";

/** The theme follows the system until `toggle` is pressed. */
export function setUpTheme(toggle: HTMLButtonElement): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = withStorage("localStorage", (storage) => storage.getItem(STORAGE_KEY));
  const isDark = (): boolean => (chosen ? chosen === "dark" : system.matches);
  const apply = (): void => {
    document.documentElement.dataset["theme"] = isDark() ? "dark" : "light";
    toggle.setAttribute("aria-pressed", String(isDark()));
  };
  toggle.addEventListener("click", () => {
    const theme = isDark() ? "light" : "dark";
    chosen = theme;
    withStorage("localStorage", (storage) => {
      storage.setItem(STORAGE_KEY, theme);
    });
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
