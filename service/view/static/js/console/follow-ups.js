// What a domain can add to the console, by the exports of one module of its own.

/**
 * @typedef {{ domain: string, title: string, next_step: string, url: string, notice_id?: string, sample?: boolean, arguments?: any }} Waiting
 * @typedef {(tool: string, input: object) => Promise<any>} Call Resolves to the outcome, and says nothing.
 *
 * @typedef {object} Question Something that has been read out, and that the next line may answer.
 * @property {string} id It is read out only once.
 * @property {string} url Where the person can answer it instead.
 * @property {string} prompt Said after the summary.
 * @property {(call: Call) => Promise<boolean>} stands
 * @property {string} lapsed Said once it no longer stands.
 *
 * @typedef {object} Talk What a domain may do in the conversation.
 * @property {Question} [question] The one that stood when the line was heard.
 * @property {Call} call
 * @property {(tool: string, input: object) => Promise<void>} callAloud Also says the summary and shows the view.
 * @property {(words: string, more?: { tool?: string, path?: string }) => void} say
 * @property {(path: string) => Promise<void>} noteAsSaid So that the inbox's item at that path is not announced.
 *
 * @typedef {object} FollowUps
 * @property {string[]} [viewTools] Those that its views may call from the console's screen.
 * @property {(meaning: any, talk: Talk) => Promise<void> | undefined} [obey] Undefined for a meaning that is not its own.
 * @property {(item: Waiting) => string | undefined} [toolToRead] For an inbox item that may hold a question.
 * @property {(outcome: any) => Question | undefined} [questionIn]
 * @property {(outcome: any, input: any) => string | undefined} [pageFor] Offered along with the summary. The next line is taken to be about it.
 */

/**
 * @param {string} names Among the assets, with spaces between.
 * @returns {Promise<FollowUps[]>}
 */
export function loadFollowUps(names) {
  return Promise.all((names.match(/\S+/g) ?? []).map((name) => import(`../../${name}`)));
}
