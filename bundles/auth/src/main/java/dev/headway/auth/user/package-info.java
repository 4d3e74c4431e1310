/** The users of the store, the users file and the directories. */
@Export
package dev.headway.auth.user;

import org.osgi.annotation.bundle.Export;
