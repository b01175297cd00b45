//go:build linux && (production || dev || bindings)

package desktop

/*
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>
#include <gdk/gdkx.h>

static void apply_style(GSettings *desktop) {
	gchar *scheme = g_settings_get_string(desktop, "color-scheme");
	if (g_str_equal(scheme, "prefer-dark"))
		g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", TRUE, NULL);
	else
		gtk_settings_reset_property(gtk_settings_get_default(), "gtk-application-prefer-dark-theme");
	g_free(scheme);
}

// GNOME's dark style does not reach GTK 3 by itself. The menu bar and the page both take theirs from GTK.
static void follow_dark_style(void) {
	GSettingsSchemaSource *source = g_settings_schema_source_get_default();
	GSettingsSchema *schema = source ? g_settings_schema_source_lookup(source, "org.gnome.desktop.interface", TRUE) : NULL;
	if (!schema || !g_settings_schema_has_key(schema, "color-scheme")) return;
	GSettings *desktop = g_settings_new_full(schema, NULL, NULL);
	g_signal_connect(desktop, "changed::color-scheme", G_CALLBACK(apply_style), NULL);
	apply_style(desktop);
}

// A window manager lets a window take the focus only for a recent event, so on X11 the request carries the time.
static gboolean present(gpointer unused) {
	GList *windows = gtk_window_list_toplevels();
	for (GList *each = windows; each; each = each->next) {
		GdkWindow *surface = gtk_widget_get_window(each->data);
		if (surface && g_strcmp0(gtk_window_get_title(each->data), "Drover") == 0)
			gtk_window_present_with_time(each->data, GDK_IS_X11_WINDOW(surface) ? gdk_x11_get_server_time(surface) : GDK_CURRENT_TIME);
	}
	g_list_free(windows);
	return G_SOURCE_REMOVE;
}

static void present_soon(void) { g_idle_add(present, NULL); }

static gboolean start(void) {
	g_set_prgname("drover"); // the desktop finds the menu entry by this name
	if (!gtk_init_check(NULL, NULL)) return FALSE;
	follow_dark_style();
	return TRUE;
}
*/
import "C"

import "runtime"

// connectDisplay starts GTK before Wails does, which panics where the display cannot be opened.
func connectDisplay() bool {
	runtime.LockOSThread()
	return C.start() != 0
}

func raise() { C.present_soon() }
