"""Neither launchd nor Windows's start at login wants to hear from the daemon."""


class Supervisor:
    def tell(self, news: str) -> None:
        pass

    async def feed_watchdog(self) -> None:
        pass
