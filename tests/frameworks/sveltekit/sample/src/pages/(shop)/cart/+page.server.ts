export const actions = { add() {}, remove: async () => {} };
