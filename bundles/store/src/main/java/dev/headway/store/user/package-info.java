/** Stores users, logins, API tokens and worker tokens. */
package dev.headway.store.user;
