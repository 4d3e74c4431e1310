/** Users, as the bundles that act in their names need them. */
@Export
package dev.headway.internal.user;

import org.osgi.annotation.bundle.Export;
