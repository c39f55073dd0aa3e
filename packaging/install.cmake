# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)

install(TARGETS saunter)
install(FILES packaging/systemd/saunter@.service DESTINATION lib/systemd/system)
# systemd looks here under /usr, /usr/local and ~/.local alike.
install(FILES packaging/systemd/user/saunter@.service DESTINATION share/systemd/user)
install(FILES packaging/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME saunter.conf)
install(DIRECTORY config/examples docs TYPE DOC PATTERN saunter.1 EXCLUDE PATTERN "*.db*" EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES docs/saunter.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The saunter project")
set(CPACK_PACKAGE_DESCRIPTION
    "Random walkers crawl a network within a budget of requests, time or money, and
leave a weighted sample with confidence intervals in one SQLite file.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, procps")  # procps: the units reload with kill
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS sqlite3)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA packaging/debian/*)
include(CPack)
