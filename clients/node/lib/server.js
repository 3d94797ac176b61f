/** @import * as api from "../index.d.ts" */

const { connect } = require("./control.js");
const { Sandbox } = require("./sandbox.js");

/** @implements {api.Server} */
class Server {
  /** @param {string} url @param {api.ServerOptions} options */
  constructor(url, { control_token: secret = process.env.MOCKAPI_CONTROL_TOKEN, tls } = {}) {
    this.url = url.replace(/\/+$/, "");
    this.call = connect(this.url, secret, tls);
  }

  async sandbox(options = {}) {
    return new Sandbox(this, await this.call("POST", "/sandboxes", options));
  }

  async existing(id = "default") {
    return new Sandbox(this, await this.call("GET", `/sandboxes/${encodeURIComponent(id)}`));
  }

  async sandboxes() {
    return (await this.call("GET", "/sandboxes")).sandboxes;
  }

  health() {
    return this.call("GET", "/health");
  }

  profile() {
    return this.call("GET", "/profile");
  }

  document() {
    return this.call("GET", "/openapi.json");
  }

  controlDocument() {
    return this.call("GET", "/control.json");
  }

  fixtureSchema() {
    return this.call("GET", "/fixture.json");
  }
}

exports.Server = Server;
