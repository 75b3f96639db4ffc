/** The code of the error by which a small bundle gives up, having changed nothing, so that the whole one runs instead. */
export const LEFT_OUT = "left_out_of_bundle";
