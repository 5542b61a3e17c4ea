// The row of tabs. The address's fragment names the one that is shown.

import { element } from "./dom.js";

const TABS = ["svg", "csv", "live", "surface", "check"] as const;
export type Tab = (typeof TABS)[number];

export class Tabs {
  current: Tab = "svg";
  readonly #onSelect: (tab: Tab) => void;

  constructor(onSelect: (tab: Tab) => void) {
    this.#onSelect = onSelect;
    TABS.forEach((tab, index) => {
      const button = element(`tab-${tab}`);
      button.addEventListener("click", () => this.select(tab));
      button.addEventListener("keydown", (event) => {
        const places: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
        const place = places[event.key];
        const next = place === undefined ? undefined : TABS.at(place % TABS.length);
        if (!next) return;
        event.preventDefault();
        this.select(next);
        element(`tab-${next}`).focus();
      });
    });
    addEventListener("hashchange", () => this.followAddress());
  }

  followAddress(): void {
    this.select(TABS.find((tab) => location.hash === `#${tab}`) ?? "svg");
  }

  select(tab: Tab): void {
    this.current = document.body.dataset.tab = tab;
    history.replaceState(null, "", tab === "svg" ? location.pathname + location.search : `#${tab}`);
    for (const other of TABS) {
      Object.assign(element(`tab-${other}`), { ariaSelected: String(other === tab), tabIndex: other === tab ? 0 : -1 });
    }
    element("panel").setAttribute("aria-labelledby", `tab-${tab}`);
    for (const part of document.querySelectorAll<HTMLElement>("[data-tabs]")) {
      part.hidden = !part.dataset.tabs?.split(" ").includes(tab);
    }
    this.#onSelect(tab);
  }
}
