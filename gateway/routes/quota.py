"""Routes for quotas."""

from actors.quota.messages import QUOTA, ListQuotas
from actors.quota.shapes import AccountQuota
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import OnHost


@route("GET", "/quota")
async def list_quotas(services: Services, query: OnHost) -> list[AccountQuota]:
    """List each account that agents have told of, merged across hosts. With ``host``, as that host knows them."""
    return await services.ask_host(query.host, QUOTA, ListQuotas())
