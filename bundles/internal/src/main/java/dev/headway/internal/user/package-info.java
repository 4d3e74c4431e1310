/** User look-up for the bundles that act in a user's name. */
@Export
package dev.headway.internal.user;

import org.osgi.annotation.bundle.Export;
