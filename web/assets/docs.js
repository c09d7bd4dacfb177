// Starts Swagger UI on the server's own spec.

/** @type {{ SwaggerUIBundle: (settings: object) => unknown }} */
const { SwaggerUIBundle } = /** @type {never} */ (globalThis);

SwaggerUIBundle({ url: "../openapi.yaml", dom_id: "#spec", deepLinking: true, validatorUrl: "none" });
