name: pqboot
build:
  cmake: .
  kconfig: Kconfig
  settings:
    dts_root: .
    snippet_root: .
