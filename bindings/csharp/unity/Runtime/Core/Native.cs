#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Muster
{
    /// <summary>The functions of muster.h. Its bool is one byte.</summary>
    internal static unsafe class Native
    {
        public const ulong None = ulong.MaxValue;

        private const string Library = "muster_c";

        public static void Check(byte succeeded)
        {
            if (succeeded == 0)
            {
                throw new MusterException(muster_error());
            }
        }

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + '\0');

        public static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8) ?? "";

        [DllImport(Library)] public static extern NativeError muster_error();
        [DllImport(Library)] public static extern byte muster_set_threads(nuint count);
        [DllImport(Library)] public static extern byte muster_new(byte[] words, in NativeOptions options, out WorldHandle world);
        [DllImport(Library)] public static extern byte muster_new_on_level(NativePoint[] corners, nuint triangles, in NativeOptions options, out WorldHandle world);
        [DllImport(Library)] public static extern byte muster_load(byte[] path, in NativeOptions options, out WorldHandle world);
        [DllImport(Library)] public static extern void muster_free(IntPtr world);
        [DllImport(Library)] public static extern byte muster_step(WorldHandle world);
        [DllImport(Library)] public static extern byte muster_step_by(WorldHandle world, double seconds);
        [DllImport(Library)] public static extern byte muster_next_frame(WorldHandle world, out byte hasFrame);
        [DllImport(Library)] public static extern double muster_time(WorldHandle world);
        [DllImport(Library)] public static extern nuint muster_count(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_ids(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_memberships(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_positions(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_velocities(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_headings(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_pitches(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_rolls(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_phases(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_radii(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_gaits(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_lengths(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_previous_positions(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_colours(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_tags(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_actions(WorldHandle world);
        [DllImport(Library)] public static extern void* muster_action_times(WorldHandle world);
        [DllImport(Library)] public static extern IntPtr muster_action_name(WorldHandle world, uint action);
        [DllImport(Library)] public static extern byte muster_push(WorldHandle world, AgentId* agents, NativePoint[] vectors, nuint count);
        [DllImport(Library)] public static extern byte muster_set_desired_velocities(WorldHandle world, AgentId* agents, NativePoint[] vectors, nuint count);
        [DllImport(Library)] public static extern byte muster_add_desired_velocities(WorldHandle world, AgentId* agents, NativePoint[] vectors, nuint count);
        [DllImport(Library)] public static extern byte muster_pause(WorldHandle world, NativeWho who);
        [DllImport(Library)] public static extern byte muster_resume(WorldHandle world, NativeWho who);
        [DllImport(Library)] public static extern byte muster_lift(WorldHandle world, ulong agent, NativePoint to);
        [DllImport(Library)] public static extern byte muster_set_down(WorldHandle world, ulong agent, NativePoint at);
        [DllImport(Library)] public static extern byte muster_set_tag(WorldHandle world, ulong agent, ulong tag);
        [DllImport(Library)] public static extern byte muster_is_paused(WorldHandle world, ulong agent, out byte isPaused);
        [DllImport(Library)] public static extern byte muster_is_lifted(WorldHandle world, ulong agent, out byte isLifted);
        [DllImport(Library)] public static extern byte muster_queue_length(WorldHandle world, ulong agent, out nuint length);
        [DllImport(Library)] public static extern byte muster_add_piece(WorldHandle world, NativePoint[] corners, nuint triangles, out ulong id);
        [DllImport(Library)] public static extern byte muster_replace_piece(WorldHandle world, ulong id, NativePoint[] corners, nuint triangles);
        [DllImport(Library)] public static extern byte muster_remove_piece(WorldHandle world, ulong id);
        [DllImport(Library)] public static extern byte muster_is_baking(WorldHandle world, out byte isBaking);
        [DllImport(Library)] public static extern byte muster_finish_baking(WorldHandle world);
        [DllImport(Library)] public static extern byte muster_add_group(WorldHandle world, byte[] words, out ulong id);
        [DllImport(Library)] public static extern byte muster_add_obstacle(WorldHandle world, byte[] words, out ulong id);
        [DllImport(Library)] public static extern byte muster_add_zone(WorldHandle world, byte[] words, out ulong id);
        [DllImport(Library)] public static extern byte muster_add_link(WorldHandle world, byte[] words, out ulong id);
        [DllImport(Library)] public static extern byte muster_remove_group(WorldHandle world, ulong id);
        [DllImport(Library)] public static extern byte muster_remove_obstacle(WorldHandle world, ulong id);
        [DllImport(Library)] public static extern byte muster_remove_zone(WorldHandle world, ulong id);
        [DllImport(Library)] public static extern byte muster_remove_link(WorldHandle world, ulong id);
        [DllImport(Library)] public static extern byte muster_replace_obstacle(WorldHandle world, ulong id, byte[] words);
        [DllImport(Library)] public static extern byte muster_add_agent(WorldHandle world, ulong group, NativePoint at, out AgentId agent);
        [DllImport(Library)] public static extern byte muster_remove_agents(WorldHandle world, AgentId* agents, nuint count);
        [DllImport(Library)] public static extern byte muster_teleport(WorldHandle world, ulong agent, NativePoint to);
        [DllImport(Library)] public static extern byte muster_prepare(WorldHandle world, byte[] words);
        [DllImport(Library)] public static extern byte muster_set_path_budget(WorldHandle world, uint polygons);
        [DllImport(Library)] public static extern byte muster_is_path_pending(WorldHandle world, ulong agent, out byte isPending);
        [DllImport(Library)] public static extern byte muster_order(WorldHandle world, NativeWho who, byte[] words);
        [DllImport(Library)] public static extern byte muster_is_done(WorldHandle world, NativeWho who, out byte isDone);
        [DllImport(Library)] public static extern byte muster_groups(WorldHandle world, out NativeIds groups);
        [DllImport(Library)] public static extern byte muster_obstacles(WorldHandle world, out NativeIds obstacles);
        [DllImport(Library)] public static extern byte muster_find_group(WorldHandle world, byte[] name, out ulong group);
        [DllImport(Library)] public static extern byte muster_group_name(WorldHandle world, ulong group, out IntPtr name);
        [DllImport(Library)] public static extern byte muster_members(WorldHandle world, ulong group, out NativeIds agents);
        [DllImport(Library)] public static extern byte muster_agents_near(WorldHandle world, NativePoint at, double distance, out NativeIds agents);
        [DllImport(Library)] public static extern byte muster_index_of(WorldHandle world, ulong agent, out nuint index);
        [DllImport(Library)] public static extern byte muster_route(WorldHandle world, ulong agent, out NativePath route);
        [DllImport(Library)] public static extern byte muster_crossing(WorldHandle world, ulong agent, out NativeCrossing crossing);
        [DllImport(Library)] public static extern byte muster_path(WorldHandle world, NativeBody body, NativePoint from, NativePoint to, out NativePath path);
        [DllImport(Library)] public static extern byte muster_nearest(WorldHandle world, NativeBody body, NativePoint at, out byte isFound, out NativePoint nearest);
        [DllImport(Library)] public static extern byte muster_raycast(WorldHandle world, NativeBody body, NativePoint from, NativePoint to, out byte isHit, out NativeHit hit);
        [DllImport(Library)] public static extern byte muster_events(WorldHandle world, out NativeEvent* events, out nuint count);
        [DllImport(Library)] public static extern byte muster_warnings(WorldHandle world, out NativeError* warnings, out nuint count);
        [DllImport(Library)] public static extern byte muster_snapshot(WorldHandle world, byte withLevel, out byte* bytes, out nuint size);
        [DllImport(Library)] public static extern byte muster_restore(WorldHandle world, byte* bytes, nuint size);
        [DllImport(Library)] public static extern ulong muster_state_hash(WorldHandle world);
    }

    internal sealed class WorldHandle : SafeHandle
    {
        public WorldHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.muster_free(handle);
            return true;
        }
    }
}
