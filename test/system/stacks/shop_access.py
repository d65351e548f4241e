"""Who may call the shop. FAULT plants one fault."""

import os
from typing import Annotated

import jwt
from fastapi import Depends, Header, HTTPException, Security
from fastapi.security import OAuth2PasswordBearer, SecurityScopes

FAULT = os.environ.get("FAULT")
ISSUER = os.environ["ISSUER"]

signing_keys = jwt.PyJWKClient(f"{ISSUER}/jwks")
bearer = OAuth2PasswordBearer(f"{ISSUER}/token", scopes={"customer": "Place orders", "admin": "Edit the catalogue"})


def require_gateway(x_gateway_secret: Annotated[str, Header(include_in_schema=False)] = ""):
    if FAULT != "backend-open" and x_gateway_secret != os.environ["BACKEND_KEY"]:
        raise HTTPException(403, "Only the gateway may call")


def roles_in(claims: dict) -> set[str]:
    roles = set(claims.get("scope", "").split() + claims.get("permissions", []))
    for holder in (claims, claims.get("realm_access", {}), claims.get("resource_access", {}).get("shop", {})):
        roles.update(holder.get("roles", []))
    if FAULT == "customer-is-admin" and "customer" in roles:
        roles.add("admin")
    return roles


def current_user(required: SecurityScopes, token: Annotated[str, Depends(bearer)]) -> str:
    try:
        key = signing_keys.get_signing_key_from_jwt(token)
        claims = jwt.decode(token, key, algorithms=["RS256"], issuer=ISSUER, audience="shop")
    except jwt.PyJWTError as error:
        raise HTTPException(401, "The token is not valid") from error
    if not roles_in(claims).issuperset(required.scopes):
        raise HTTPException(403, "A permission is missing")
    return claims["sub"]


SignedIn = Annotated[str, Security(current_user)]
Customer = Annotated[str, Security(current_user, scopes=["customer"])]
Admin = Annotated[str, Security(current_user, scopes=["admin"])]
