import type { Picture, Place } from "../../../server/src/display/picture-data";

export type ToView = { readonly picture: Picture | undefined };
export type FromView = { readonly kind: "ready" } | { readonly kind: "go"; readonly place: Place };
