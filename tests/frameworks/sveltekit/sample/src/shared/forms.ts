export const actions = { save() {} };
