#nullable enable
using System;

namespace Muster
{
    /// <summary>A crowd, formation, flock or herd.</summary>
    public sealed class Group : Party
    {
        internal Group(World world, ulong id) : base(world) => Id = id;

        /// <summary>Its number in its world, which a snapshot keeps.</summary>
        public ulong Id { get; }

        /// <summary>Its name, which is empty if it has none.</summary>
        public string Name => World.Read(handle =>
        {
            Native.Check(Native.muster_group_name(handle, Id, out IntPtr name));
            return Native.Text(name);
        });

        /// <summary>Its members, oldest first.</summary>
        public AgentId[] Members() => World.Read(handle =>
        {
            Native.Check(Native.muster_members(handle, Id, out NativeIds members));
            return members.ToArray<AgentId>();
        });

        /// <summary>Adds one member.</summary>
        public AgentId AddAgent(Point at)
        {
            AgentId agent = default;
            World.Edit(handle => Native.muster_add_agent(handle, Id, at.ToNative(World.Axes), out agent));
            return agent;
        }

        /// <summary>Changes a formation's shape or front: on the spot, or while it marches on.</summary>
        public void Form(
            Shape? shape = null, double? spacing = null, double? facing = null, double? duration = null,
            bool? marching = null) => Order("form", new Words
            {
                ["shape"] = shape,
                ["spacing"] = spacing,
                ["facing"] = facing,
                ["duration"] = duration,
                ["marching"] = marching,
            });

        /// <summary>The members that stand in that part of the formation join another group.</summary>
        public void Split(Group into, int count, Part part) =>
            Order("split", new Words { ["into"] = into, ["count"] = count, ["part"] = part });

        /// <summary>All members join another group.</summary>
        public void Merge(Group into) => Order("merge", new Words { ["into"] = into });

        /// <summary>Takes it and its members out of the world.</summary>
        public void Remove() => World.Edit(handle => Native.muster_remove_group(handle, Id));

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Group other && (World, Id) == (other.World, other.Id);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(World, Id);

        private protected override byte Address(WorldHandle handle, Request request) =>
            request(handle, new NativeWho { Group = Id });
    }
}
