"""Routes for quotas."""

from actors.quota.messages import QUOTA, ListQuotas
from actors.quota.shapes import AccountQuota
from actors.session.messages import EndQuotaWait
from actors.session.summary import Session
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import OnHost


@route("GET", "/quota")
async def list_quotas(services: Services, query: OnHost) -> list[AccountQuota]:
    """List each account that agents have told of, merged across hosts. With ``host``, as that host knows them."""
    return await services.ask_host(query.host, QUOTA, ListQuotas())


@route("POST", "/sessions/{session}/quota-wait/try")
async def try_now(services: Services, session: Session) -> Session:
    """Continue a turn that waits for a quota, without waiting any longer."""
    return await services.update_session(session.host, session.id, EndQuotaWait(try_now=True))


@route("POST", "/sessions/{session}/quota-wait/cancel")
async def cancel_wait(services: Services, session: Session) -> Session:
    """Leave a turn that waits for a quota failed. Its queue is kept, and paused."""
    return await services.update_session(session.host, session.id, EndQuotaWait(try_now=False))
