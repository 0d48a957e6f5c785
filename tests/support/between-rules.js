// What an offer is and what it does to a thread, from docs/reference/between-protocol.md alone.

const KEYS = ["v", "id", "thread", "from", "to", "sentAt", "expires", "type"];
const FOLLOW_UPS = { handover: ["ref", "card", "changed"], drop: ["ref", "runs"], progress: ["ref", "run", "at", "stage"], note: ["ref", "run", "at", "text"] };
const OTHER_KEYS = { request: ["ask", "give"], counter: ["ask", "give"], accept: ["ref"], decline: [], cancel: ["ref"], ...FOLLOW_UPS };
const CARD = { children: 80, place: 140, bring_to: 140, phone: 60, notes: 400 };
const INSTANT = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

const matches = (pattern, value) => typeof value === "string" && pattern.test(value);
const isName = (value) => matches(/^[A-Za-z0-9_-]{1,64}$/, value);
const hasOnly = (value, keys) => Object.keys(value ?? {}).sort().join() === keys.toSorted().join();

function isInstant(value) {
  if (!matches(INSTANT, value)) return false;
  const [, wallClock] = INSTANT.exec(value);
  // Date takes 30 February for a day in March, so the date must survive a round trip.
  const real = new Date(`${wallClock}Z`).toJSON()?.slice(0, 19) === wallClock;
  const year = new Date(value).getUTCFullYear();
  return real && year >= 1970 && year <= 9998;
}

function isSlot(slot) {
  if (!hasOnly(slot, ["task", "when", "mins", ...(slot?.repeats === undefined ? [] : ["repeats"])])) return false;
  const { task, when, mins, repeats } = slot;
  const isOne = matches(/^[\p{L}\p{M}\p{N} '’-]{1,40}$/u, task) && isInstant(when) && Number.isInteger(mins) && mins >= 5 && mins <= 1440;
  if (!isOne || repeats === undefined) return isOne;
  const follows = (start, index, all) => index === 0 || start >= all[index - 1] + mins * 60_000;
  return isInstants(repeats) && repeats.length <= 59 && startsOf(slot).every(follows);
}

const isInstants = (list) => Array.isArray(list) && list.length > 0 && list.every(isInstant);
const isWords = (text, most) => matches(/^(\P{Cc}|\n)+$/u, text) && [...text].length <= most;
const isCard = (card) => typeof card === "object" && !Array.isArray(card) && Object.entries(card).every(([key, text]) => isWords(text, CARD[key]));

export const isFollowUp = ({ type }) => Object.hasOwn(FOLLOW_UPS, type);
export const startsOf = (slot) => (slot ? [slot.when, ...(slot.repeats ?? [])].map(Date.parse) : []);

export function versionOf(offer) {
  if (isFollowUp(offer) || offer.ask?.repeats || offer.give?.repeats) return 3;
  return offer.type === "cancel" ? 2 : 1;
}

/** JSON.parse keeps the last of a repeated key, so compare the keys written with the keys read. */
function repeatsAKey(text, parsed) {
  const countKeys = (json) => [...json.matchAll(/"(?:[^"\\]|\\.)*"\s*(:)?/g)].filter(([, colon]) => colon).length;
  return countKeys(text) !== countKeys(JSON.stringify(parsed));
}

/** `text` is known to be a JSON object. */
export function isOffer(text, versions = [1, 2, 3]) {
  const offer = JSON.parse(text);
  const { v, type, ask, give, ref, card, changed, runs, run, stage } = offer;
  if (typeof type !== "string" || !Object.hasOwn(OTHER_KEYS, type)) return false;
  return (
    hasOnly(offer, [...KEYS, ...OTHER_KEYS[type]]) &&
    !repeatsAKey(text, offer) &&
    v === versionOf(offer) &&
    versions.includes(v) &&
    [offer.id, offer.thread, offer.from, offer.to].every(isName) &&
    [offer.sentAt, offer.expires].every(isInstant) &&
    (ref === undefined || isName(ref)) &&
    (card === undefined || ((card === null || isCard(card)) && typeof changed === "boolean")) &&
    (runs === undefined || isInstants(runs)) &&
    (run === undefined || ([run, offer.at].every(isInstant) && (["collected", "dropped_off"].includes(stage) || isWords(offer.text, 280)))) &&
    (ask === undefined || (isSlot(ask) && (give === null || isSlot(give))))
  );
}

export const isPast = (instant) => Date.parse(instant) <= Date.now();
export const sameSlot = (a, b) => a.task === b.task && a.mins === b.mins && Date.parse(a.when) === Date.parse(b.when);
const isWithin = (some, all) => some.task === all.task && some.mins === all.mins && startsOf(some).every((start) => startsOf(all).includes(start));

function followUpRefusal({ parties: [asker], standing: { ask, give } }, offer) {
  const [own, taken] = (offer.from === asker ? [ask, give] : [give, ask]).map(startsOf);
  const named = (offer.runs ?? [offer.run ?? []].flat()).map(Date.parse);
  if (!named.every((start) => [...own, ...taken].includes(start))) return "unknown_run";
  if (offer.type === "handover" ? own.length === 0 : offer.type === "progress" && !taken.includes(named[0])) return "wrong_party";
}

/** The code that refuses this offer in this thread, if any does. `thread` is undefined when it is not known. */
export function threadRefusal(thread, offer) {
  const { type, from, to } = offer;
  if (from === to) return "self_offer";
  if (!thread) return type === "request" ? undefined : "no_thread";
  if (thread.name !== offer.thread) return "wrong_thread";
  if (![from, to].every((party) => thread.parties.includes(party))) return "not_a_party";
  const { state, standing, accepted } = thread;
  const stillOpen = type === "cancel" ? ["agreed", "cancelled"] : isFollowUp(offer) ? ["agreed"] : [];
  if (["agreed", "declined", "cancelled"].includes(state) && !stillOpen.includes(state)) return "thread_closed";
  if (accepted.size < 2 && isPast(standing.expires)) return "expired";
  if (type === "request") return "duplicate_request";
  if (type === "counter") {
    if (accepted.size > 0) return "already_accepted";
    if (standing.from === from) return "own_offer";
    if (thread.counters === 3) return "round_cap";
    if (!isWithin(offer.ask, standing.ask)) return "ask_changed";
  }
  if (offer.ref !== undefined && offer.ref !== standing.id) return "stale_ref";
  if ((type === "cancel" || isFollowUp(offer)) && accepted.size < 2) return "stale_ref";
  if (isFollowUp(offer)) return followUpRefusal(thread, offer);
  if (type === "accept" && accepted.has(from)) return "duplicate_accept";
}

/** Applies an offer that was not refused, and returns the thread. */
export function apply(thread, offer) {
  switch (offer.type) {
    case "request":
      return { name: offer.thread, parties: [offer.from, offer.to], state: "open", standing: offer, counters: 0, accepted: new Set(), dropped: new Set() };
    case "counter":
      return Object.assign(thread, { standing: offer, counters: thread.counters + 1 });
    case "accept":
      thread.accepted.add(offer.from);
      return Object.assign(thread, { state: thread.accepted.size === 2 ? "agreed" : "half_accepted" });
    case "drop":
      offer.runs.forEach((run) => thread.dropped.add(Date.parse(run)));
      return thread;
    case "handover":
    case "progress":
    case "note":
      return thread;
    default:
      return Object.assign(thread, { state: offer.type === "cancel" ? "cancelled" : "declined" });
  }
}
