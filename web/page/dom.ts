// The page's elements. Text reaches them only through `textContent` and `Option`, so it stays text.

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function onClick(id: string, action: () => unknown): void {
  element(id).addEventListener("click", action);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
