// An exhibit's record of the day: how often it was beaten, and every lesson that it punched.

import { setAside, textOf } from "./decks.js";
import { $, count, setText } from "./dom.js";
import { loadShared, parsed, store } from "./store.js";

const KEY = "kiosk/day";

const today = () => new Date().toLocaleDateString("sv"); // Sweden writes 2026-12-31.

/** @returns {{date: string, wins: number, cards: string[]}} */
export const record = () => ({ date: today(), wins: 0, cards: [], ...parsed(loadShared(KEY)) });

/** @param {ReturnType<typeof record>} day */
function keep(day) {
  store(KEY, JSON.stringify(day));
  setText(
    $("beaten"),
    ["Not beaten yet today", "Beaten once today"][day.wins] ??
      `Beaten ${count(day.wins, "time")} today`,
  );
}

/**
 * Count a defeat.
 * @param {string} card
 */
export function countDefeat(card) {
  const { date, wins, cards } = record();
  const isNew = !cards.some((old) => old.startsWith(card.slice(0, 6)));
  keep({ date, wins: wins + 1, cards: isNew ? [...cards, card] : cards });
}

/** Whether the record is of an earlier day. */
export const isRecordOld = () => record().date !== today();

/** If the date has changed, set the last day's lessons aside, start a new record, and return true. */
export function turnDay() {
  const day = record();
  const isNewDay = isRecordOld();
  if (isNewDay && day.cards.length) setAside(textOf(day.cards), `Exhibit of ${day.date}`);
  keep(isNewDay ? { date: today(), wins: 0, cards: [] } : day);
  return isNewDay;
}
