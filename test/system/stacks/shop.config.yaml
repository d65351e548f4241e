name: shop
gateway:
  keyHeader: X-API-Key
backend:
  keyHeader: X-Gateway-Secret
roles:
  accepted: [customer, admin]
  pentest: shop.Pentest
operations:
  GET /health: { access: public }
  POST /signup: { access: public }
  GET /me: { access: signed-in }
  DELETE /cart: { send: refusals }
