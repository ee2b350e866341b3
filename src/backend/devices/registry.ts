import { hash, timingSafeEqual } from 'node:crypto';

export interface Device {
  restaurant_id: string;
  venue_id: string;
  device_id: string;
}

export interface Provisioning {
  admin_token: string;
  devices: (Device & { token: string })[];
}

export interface Registry {
  /** The device ids of each restaurant. */
  restaurants: ReadonlyMap<string, ReadonlySet<string>>;
  identify(token: string): Device | 'admin' | undefined;
  isActive(restaurantId: string, deviceId: string): boolean;
}

// Digests have one length, which a comparison in constant time needs.
const digestOf = (token: string): Buffer => hash('sha256', token, 'buffer');

export function createRegistry({ admin_token, devices }: Provisioning): Registry {
  const holders: [Buffer, Device | 'admin'][] = [[digestOf(admin_token), 'admin']];
  const restaurants = new Map<string, Set<string>>();
  for (const { token, ...device } of devices) {
    holders.push([digestOf(token), device]);
    restaurants.getOrInsertComputed(device.restaurant_id, () => new Set()).add(device.device_id);
  }
  return {
    restaurants,
    identify(token) {
      const digest = digestOf(token);
      // Every token is compared, so the time doesn't tell which one matched.
      return holders.filter(([known]) => timingSafeEqual(known, digest))[0]?.[1];
    },
    isActive: (restaurantId, deviceId) => restaurants.get(restaurantId)?.has(deviceId) ?? false,
  };
}
