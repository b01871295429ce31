const withNothing = (config) => config;
const options = { basePath: "/shop", pageExtensions: ["js", "jsx", "web.js"] };

const plugins = [withNothing];

module.exports = async () => plugins.reduce((config, plugin) => plugin(config), options);
