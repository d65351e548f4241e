"""A shop with a shared catalogue and orders that have owners. FastAPI writes its description."""

from itertools import count
from typing import Literal

from fastapi import Depends, FastAPI, HTTPException, UploadFile
from pydantic import BaseModel, EmailStr, Field
from shop_access import FAULT, Admin, Customer, SignedIn, require_gateway


class Registration(BaseModel):
    email: EmailStr
    password: str = Field(min_length=8)


class Profile(BaseModel):
    nickname: str | None = None
    newsletter: bool = False


class NewProduct(BaseModel):
    name: str
    price: float = Field(gt=0)


class Product(NewProduct):
    id: int


class NewOrder(BaseModel):
    address: str
    note: str | None = None


class OrderChange(BaseModel):
    address: str | None = None
    note: str | None = None


class Order(NewOrder):
    id: int
    owner: str
    status: Literal["open", "cancelled"] = "open"


class NewItem(BaseModel):
    product_id: int
    quantity: int = Field(default=1, ge=1)


class Item(NewItem):
    id: int


BUYERS = ["owner", "peer", "valid", "role_customer"]

new_ids = count(50)
accounts: list[str] = []
uploads: list[str] = []
profiles = {"valid": Profile(nickname="regular", newsletter=True)}
carts = {"valid": [1]}
products = {1: Product(id=1, name="Kettle", price=25)}
orders = {n: Order(id=n, owner=buyer, address=f"Dock {n}") for n, buyer in enumerate(BUYERS, start=1)}
items = {n: {n: Item(id=n, product_id=1)} for n in orders}

app = FastAPI(title="Shop", dependencies=[Depends(require_gateway)])


def find(records: dict, key: int, kind: str):
    if key not in records:
        raise HTTPException(404, f"No such {kind}")
    return records[key]


def order_of(user: str, order_id: int) -> Order:
    order = find(orders, order_id, "order")
    if order.owner != user:
        raise HTTPException(403, "The order is someone else's")
    return order


@app.get("/everything", include_in_schema=False)
def read_everything():
    """For the tests, which compare it before and after a run."""
    return dict(
        accounts=accounts, uploads=uploads, profiles=profiles, carts=carts, products=products, orders=orders, items=items
    )


@app.get("/health")
def read_health():
    return {"status": "up"}


@app.post("/signup", status_code=201)
def sign_up(registration: Registration):
    if registration.email in accounts:
        raise HTTPException(409, "That address has an account")
    accounts.append(registration.email)
    return {"id": len(accounts), "email": registration.email}


@app.get("/me")
def read_profile(user: SignedIn) -> Profile:
    return profiles.get(user, Profile())


@app.put("/me")
def replace_profile(profile: Profile, user: Customer) -> Profile:
    profiles[user] = profile
    return profile


@app.delete("/cart", status_code=204)
def empty_cart(user: Customer):
    carts.pop(user, None)


@app.post("/uploads", status_code=201)
def upload_file(file: UploadFile, user: Customer):
    uploads.append(file.filename)
    return {"name": file.filename}


@app.get("/products")
def read_products(user: Customer, limit: int = 20) -> list[Product]:
    return [*products.values()][:limit]


@app.post("/products", status_code=201)
def create_product(new: NewProduct, user: Admin) -> Product:
    product = Product(id=next(new_ids), **dict(new))
    products[product.id] = product
    return product


@app.delete("/products/{product_id}", status_code=204)
def delete_product(product_id: int, user: SignedIn if FAULT == "no-role-check" else Admin):
    find(products, product_id, "product")
    del products[product_id]


@app.get("/orders")
def read_orders(user: Customer) -> list[Order]:
    return [order for order in [*orders.values()] if order.owner == user]


@app.post("/orders", status_code=201)
def create_order(new: NewOrder, user: Customer) -> Order:
    order = Order(id=next(new_ids), owner=user, **dict(new))
    items[order.id] = {}
    orders[order.id] = order
    return order


@app.get("/orders/{order_id}")
def read_order(order_id: int, user: SignedIn if FAULT == "owner-only" else Customer) -> Order:
    return find(orders, order_id, "order") if FAULT == "bola" else order_of(user, order_id)


@app.patch("/orders/{order_id}")
def change_order(order_id: int, change: OrderChange, user: Customer) -> Order:
    orders[order_id] = order_of(user, order_id).model_copy(update=change.model_dump(exclude_none=True))
    return orders[order_id]


@app.delete("/orders/{order_id}", status_code=204)
def delete_order(order_id: int, user: Customer):
    order_of(user, order_id)
    del orders[order_id], items[order_id]


@app.post("/orders/{order_id}/cancel")
def cancel_order(order_id: int, user: Customer) -> Order:
    order = order_of(user, order_id)
    if order.status == "cancelled":
        raise HTTPException(409, "The order is not open")
    order.status = "cancelled"
    return order


@app.get("/orders/{order_id}/items")
def read_items(order_id: int, user: Customer) -> list[Item]:
    order_of(user, order_id)
    return [*items[order_id].values()]


@app.post("/orders/{order_id}/items", status_code=201)
def create_item(order_id: int, new: NewItem, user: Customer) -> Item:
    order_of(user, order_id)
    if new.product_id not in products:
        raise HTTPException(422, "The product is not in the catalogue")
    item = Item(id=next(new_ids), **dict(new))
    items[order_id][item.id] = item
    return item


@app.delete("/orders/{order_id}/items/{item_id}", status_code=204)
def delete_item(order_id: int, item_id: int, user: Customer):
    order_of(user, order_id)
    find(items[order_id], item_id, "item")
    del items[order_id][item_id]
