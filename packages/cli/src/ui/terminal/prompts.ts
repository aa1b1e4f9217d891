import {
  Input,
  matchesKey,
  type SelectItem,
  SelectList,
  type SelectListTheme,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { visibleLine } from "../../app/text/visible.ts";
import { PASTE_START } from "./keyboard.ts";
import type { Style } from "./style.ts";

const CHOICES_SHOWN = 10;

export interface Widget {
  render(width: number): string[];
  handleInput(key: string): void;
}

/** Where a message is written. It has the keys while no prompt is open. */
export interface Composer {
  render(width: number, state: { focused: boolean }): string[];
  handleInput(key: string): void;
  hasDraft(): boolean;
  /** Adds text to the draft, without sending it. */
  keep(text: string): void;
  interrupt(): void;
  leave(): void;
}

export type Prompt<Answer> = (tools: {
  finish(answer: Answer): void;
  print(text: string): void;
  style: Style;
  composer?: Composer;
}) => Widget;

export const listTheme = ({ cyan, dim }: Style): SelectListTheme => ({
  selectedPrefix: cyan,
  selectedText: cyan,
  description: dim,
  scrollInfo: dim,
  noMatch: dim,
});

/** Asks until `understand` makes sense of a line. */
export function linePrompt<Answer>(
  question: string,
  understand: (line: string) => Answer | undefined,
): Prompt<Answer> {
  return ({ finish, print, composer }) => {
    const input = new Input();
    let mayContinueDraft = composer?.hasDraft();
    input.focused = true;
    input.onSubmit = (line) => {
      print(`${question} ${visibleLine(line)}\n`);
      input.setValue("");
      const answer = understand(line.trim());
      if (answer !== undefined) return finish(answer);
      // The line is probably a message that was being typed, so it goes to the draft.
      if (mayContinueDraft || line.trim().includes(" ")) composer?.keep(line);
      mayContinueDraft = false;
    };
    return {
      render: (width) => [...wrapTextWithAnsi(question, width), ...input.render(width)],
      handleInput: (key) => input.handleInput(key),
    };
  };
}

/** Gives the index of the chosen item. Its texts must be safe to print. */
export function pickPrompt(question: string, items: Omit<SelectItem, "value">[], first = 0): Prompt<number> {
  return ({ finish, style, composer }) => {
    const numbered = items.map((item, index) => ({ ...item, value: String(index) }));
    const layout = { minPrimaryColumnWidth: 12, maxPrimaryColumnWidth: 48 };
    const list = new SelectList(numbered, CHOICES_SHOWN, listTheme(style), layout);
    list.setSelectedIndex(first);
    list.onSelect = ({ value }) => finish(Number(value));
    // An Enter that was meant to send a message must not choose.
    let isTyping = composer?.hasDraft() ?? false;
    return {
      render: (width) => [
        ...wrapTextWithAnsi(question, width),
        ...list.render(width),
        style.dim(isTyping ? "Press ↑ or ↓ first, and then Enter chooses." : "↑↓ move · Enter chooses"),
      ],
      handleInput(key) {
        if (key.startsWith(PASTE_START) || /^\P{Cc}/u.test(key)) {
          isTyping = true;
          return composer?.handleInput(key);
        }
        if (matchesKey(key, "up") || matchesKey(key, "down")) isTyping = false;
        if (!isTyping) list.handleInput(key);
      },
    };
  };
}
