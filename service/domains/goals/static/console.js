// Goals in the console.

/** A goal's view may look but not take charge: a wake that it sent here would reach no model. */
export const viewTools = ["ui_goal_phase_state_v055"];
