import type { Picture, Place } from "../../../server/src/display/picture-data";

/** The view saves `place`, which is where the picture is of, for when the window is reloaded. */
export type ToView = { readonly picture: Picture | undefined; readonly place: Place | undefined };
export type FromView = { readonly kind: "ready" } | { readonly kind: "go"; readonly place: Place };
