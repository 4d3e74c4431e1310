/** The tests of notification channels. */
@Export
package dev.headway.api.notice;

import org.osgi.annotation.bundle.Export;
