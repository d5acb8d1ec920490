from yazses.cli.main import main

raise SystemExit(main())
