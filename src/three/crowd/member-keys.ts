// What a crowd keeps on each member, under keys that neither show among its names nor fail behind a Proxy.

/** The key of what all the members of its crowd share. */
export const SHARED: unique symbol = /* @__PURE__ */ Symbol('shared');
/** The key of its scale. */
export const SIZE: unique symbol = /* @__PURE__ */ Symbol('size');
/** The key of its colour. */
export const TINT: unique symbol = /* @__PURE__ */ Symbol('tint');
/** The key of the props that it hides. */
export const HIDDEN: unique symbol = /* @__PURE__ */ Symbol('hidden');
