/** Set in every supervised program, so that its descendants can be found by their environment. */
export const MARKER_VARIABLE = "TK_SUPERVISOR";
