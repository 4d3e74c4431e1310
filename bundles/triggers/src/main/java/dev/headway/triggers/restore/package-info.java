/** Lets an admin decide which work runs again after a restore. */
package dev.headway.triggers.restore;
